import { go } from "../route";
import { useAction } from "./action";
import { Empty, JoinByCode } from "./parts";

/** For a room that the server will not show. It does not say whether the room is private or gone. */
export function Missing(props: {
  title: string;
  text: string;
  /** Finds the room that has a code, and gives its path. */
  find: (code: string) => Promise<string>;
  children: React.ReactNode;
}) {
  const [busy, run] = useAction();
  return (
    <Empty>
      <h1>{props.title}</h1>
      <p>{props.text}</p>
      <div>
        <JoinByCode busy={busy} onJoin={(code) => run(async () => go(await props.find(code)))} />
      </div>
      {props.children}
    </Empty>
  );
}
