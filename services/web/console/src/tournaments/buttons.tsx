import { isolated } from "@client/format";
import { PauseReason, Stage, type TournamentView } from "@croupier/sdk/tournaments";

import { api } from "../api";
import { ask } from "../ui/ask";

/** Pause, resume and cancel, each of which is safe to repeat. */
export function TournamentButtons({ view: { tournament, progress } }: { view: TournamentView }) {
  const isRunning = progress?.stage === Stage.RUNNING;
  if (!tournament || !(isRunning || progress?.stage === Stage.REGISTERING)) return null;
  const { tournamentId, seriesId } = tournament;
  const name = isolated(tournament.settings?.name ?? "");

  const pause = () =>
    ask({
      title: `Pause ${name}?`,
      text: isRunning
        ? "Each table finishes its hand, and the clock stops until you resume."
        : "It will not start until you resume it.",
      action: "Pause",
      run: async ({ reason }) => {
        await api.tournaments.pauseTournament({ tournamentId, reason });
        return `${name} is paused.`;
      },
    });
  const resume = () =>
    ask({
      title: `Resume ${name}?`,
      text: "It goes on from where it stopped.",
      action: "Resume",
      run: async ({ reason }) => {
        await api.tournaments.resumeTournament({ tournamentId, reason });
        return `${name} is resumed.`;
      },
    });
  const cancel = () =>
    ask({
      title: `Cancel ${name}?`,
      text: isRunning
        ? "Hands in progress are void. Those left are placed by their chips, and share the prizes that nobody has won."
        : `Every entry is refunded.${seriesId && " Its series ends too, unless that is in the tournaments file."}`,
      action: "Cancel tournament",
      final: true,
      run: async ({ reason }) => {
        await api.tournaments.cancelTournament({ tournamentId, reason });
        return `${name} is cancelled.`;
      },
    });

  const isPaused = progress.pauses.includes(PauseReason.OPERATOR);
  return (
    <>
      <button onClick={isPaused ? resume : pause}>{isPaused ? "Resume" : "Pause"}</button>
      <button className="grave" onClick={cancel}>
        Cancel tournament
      </button>
    </>
  );
}
