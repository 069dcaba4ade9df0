import type { Player } from "@croupier/sdk/accounts";

import { useStore } from "../hooks";
import { MyTables } from "../poker/my-tables";
import { lastGame } from "../route";
import { type MenuItem, theme } from "../theme";
import { Icon, isIcon } from "../ui/icon";
import { ART } from "./art";

function Tile({ to, title, text, image }: MenuItem) {
  const art = image ? <img src={image} alt="" /> : ART.get(to);
  return (
    <a
      className={art ? `tile ${to === "poker" ? "featured" : ""}` : "tile plain"}
      href={/^https?:/.test(to) ? to : `#/${to}`}
    >
      {art ? <div className="art">{art}</div> : <Icon name={isIcon(to) ? to : "next"} />}
      <div>
        <h2>{title}</h2>
        <p>{text}</p>
      </div>
    </a>
  );
}

export function Menu({ player }: { player: Player }) {
  const game = useStore(lastGame);
  const pictured = (item: MenuItem) => item.image !== undefined || ART.has(item.to);
  const tiles = (items: MenuItem[]) => items.map((item, index) => <Tile key={index} {...item} />);
  return (
    <div className="page wide">
      <div className="row wrap">
        <h1 className="grow greeting">
          Welcome, <bdi>{player.name}</bdi>
        </h1>
        {game && (
          <a className="button primary" href={`#/${game}`}>
            Back to the game <kbd>Esc</kbd>
          </a>
        )}
      </div>
      <MyTables />
      <nav className="stack" aria-label="Menu">
        <div className="tiles">{tiles(theme.menu.filter(pictured))}</div>
        <div className="tiles">{tiles(theme.menu.filter((item) => !pictured(item)))}</div>
      </nav>
    </div>
  );
}
