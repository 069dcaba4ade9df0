import type { Player } from "@croupier/sdk/accounts";

import { casino, serverInfo } from "../casino";
import { useTournamentsOffered, useUpgraded } from "../features";
import { classes } from "../format";
import { useQuery, useStore } from "../hooks";
import { isHouseGame } from "../house/games";
import { lastGame } from "../route";
import { t } from "../text";
import { isLink, theme } from "../theme";
import { Icon, isIcon } from "../ui/icon";
import { MaintenanceBanner } from "../ui/maintenance";
import { ART } from "./art";
import { Bonuses } from "./bonuses";
import { type Offer, type Tile, tiles } from "./tiles";

function TileLink({ tile: { to, title, text, image, art } }: { tile: Tile }) {
  const picture = image ? <img src={image} alt="" /> : ART.get(art);
  return (
    <a
      className={classes(
        "tile",
        !picture && "plain",
        to === "poker" && "featured",
        isHouseGame(to) && "broad",
        to === "tournaments" && "broad cup",
      )}
      href={isLink(to) ? to : `#/${to}`}
    >
      {picture ? <div className="art">{picture}</div> : <Icon name={isIcon(to) ? to : "next"} />}
      <div>
        <h2>{title}</h2>
        <p>{text}</p>
      </div>
    </a>
  );
}

/** The last answers, so that the tiles do not move each time that the menu opens. */
const known: Pick<Offer, "games" | "machines"> = { games: [], machines: [] };

/** The arcade and the slots answer apart, so that the menu works while either is down. */
function useOffer() {
  const features = useStore(serverInfo)?.features;
  const upgraded = useUpgraded();
  const hasTournaments = useTournamentsOffered();
  const hasArcade = features?.includes("arcade") ?? true;
  const arcade = useQuery(async () => {
    known.games = hasArcade ? (await casino.api.arcade.listGames({ pageSize: 100 })).games : [];
  }, Number(hasArcade));
  useQuery(async () => {
    if (!theme.menu?.some(({ to }) => to.startsWith("slots/"))) return;
    known.machines = (await casino.api.slots.listMachines({ pageSize: 100 })).machines;
  });
  return { offer: { ...known, features, upgraded, hasTournaments }, arcade };
}

export function Menu({ player }: { player: Player }) {
  const game = useStore(lastGame);
  const { offer, arcade } = useOffer();
  const all = tiles(offer);
  const pictured = all.filter(({ image, art }) => image ?? ART.has(art));
  const groups = [pictured, all.filter((tile) => !pictured.includes(tile))];
  return (
    <div className="page wide">
      <div className="row wrap">
        <h1 className="grow greeting">
          {t.menu.welcome}
          <bdi>{player.name}</bdi>
        </h1>
        {game && (
          <a className="button primary" href={`#/${game}`}>
            {t.menu.backToGame} <kbd>{t.menu.escape}</kbd>
          </a>
        )}
      </div>
      <MaintenanceBanner />
      <nav className="stack" aria-label={t.menu.label}>
        {groups.map((group, index) => (
          <div key={index} className="tiles">
            {group.map((tile) => (
              <TileLink key={tile.to + tile.title} tile={tile} />
            ))}
          </div>
        ))}
      </nav>
      {offer.upgraded && <Bonuses />}
      {arcade.error && (
        <p className="row wrap muted" role="alert">
          {t.menu.noArcade} <button onClick={arcade.reload}>{t.common.tryAgain}</button>
        </p>
      )}
    </div>
  );
}
