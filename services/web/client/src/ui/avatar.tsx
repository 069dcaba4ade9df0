import { useEffect } from "react";

import { casino } from "../casino";
import { useStore } from "../hooks";
import { signal } from "../stores";
import { SUIT_PATHS } from "./suits";

/** A drawing in a box of 20 by 20, and the colour behind it. */
const PICTURES = {
  spade: [SUIT_PATHS.spade, "#39465e"],
  heart: [SUIT_PATHS.heart, "#b3303b"],
  diamond: [SUIT_PATHS.diamond, "#2a68b8"],
  club: [SUIT_PATHS.club, "#1d7a4b"],
  star: ["M10 0l3 6.6 7 .8-5.2 4.8 1.4 7L10 15.7l-6.2 3.5 1.4-7L0 7.4l7-.8z", "#9a6a12"],
  moon: ["M9 1a9.2 9.2 0 1 0 10 11A7.5 7.5 0 0 1 9 1z", "#5a45a8"],
  crown: ["M0 4l5.5 5L10 1l4.5 8L20 4l-2 13H2z", "#9c3577"],
  bolt: ["M12 0L3 12h6l-1 8 9-12h-6z", "#b24e16"],
} as const;

export type AvatarKey = keyof typeof PICTURES;
export const AVATAR_KEYS = Object.keys(PICTURES) as AvatarKey[];

/** The key of the player's own picture. Set it after `UpdateProfile`. */
export const ownAvatar = signal("");

export function useOwnAvatar(playerId: string): string {
  useEffect(() => {
    let current = true;
    ownAvatar.set("");
    casino.api.people.getProfile({}).then(
      ({ profile }) => current && ownAvatar.set(profile?.avatarKey ?? ""),
      () => undefined,
    );
    return () => void (current = false);
  }, [playerId]);
  return useStore(ownAvatar);
}

/** A player's picture, or the first letter of their name if this page has no such picture. */
export function Avatar({ name, avatarKey }: { name: string; avatarKey?: string }) {
  const key = AVATAR_KEYS.find((each) => each === avatarKey);
  const [path, background] = key ? PICTURES[key] : [];
  const [initial] = name.toUpperCase();
  return (
    <span
      className="avatar"
      style={{ background }}
      data-avatar={key}
      data-initial={key ? undefined : initial}
      aria-hidden
    >
      {path && (
        <svg viewBox="0 0 20 20">
          <path d={path} />
        </svg>
      )}
    </span>
  );
}
