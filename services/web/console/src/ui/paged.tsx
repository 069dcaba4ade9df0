import { Pager, usePages } from "@client/ui/pager";
import { Loaded } from "@client/ui/parts";
import type { ReactNode } from "react";

import { useData } from "../hooks";

/** One page of a list, with the way to the others. `everyMs` is as for `useData`. */
export function Paged<Page extends { nextPageToken: string }>(props: {
  load: (pageToken: string) => Promise<Page>;
  everyMs?: number;
  children: (page: Page) => ReactNode;
}) {
  const pages = usePages();
  const query = useData(() => props.load(pages.token), {
    key: pages.token,
    everyMs: props.everyMs,
  });
  return (
    <>
      <Loaded query={query}>{props.children}</Loaded>
      <Pager pages={pages} next={query.data?.nextPageToken ?? ""} byDate={false} />
    </>
  );
}
