import { create, type DescMethod, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import type { Page } from "@playwright/test";

function frame(flag: number, payload: Uint8Array): Buffer {
  const head = Buffer.from([flag, 0, 0, 0, 0]);
  head.writeUInt32BE(payload.length, 1);
  return Buffer.concat([head, payload]);
}

/** Answers a page's calls of `method` in the server's place, for a state that a test cannot reach. */
export async function standIn<Method extends DescMethod>(
  page: Page,
  method: Method,
  reply: MessageInitShape<Method["output"]>,
): Promise<void> {
  const message = toBinary(method.output, create(method.output, reply));
  const body = Buffer.concat([frame(0, message), frame(0x80, Buffer.from("grpc-status: 0\r\n"))]);
  await page.route(`**/${method.parent.typeName}/${method.name}`, (route) =>
    route.fulfill({ contentType: "application/grpc-web+proto", body }),
  );
}
