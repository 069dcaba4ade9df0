const PATHS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  skipBack: "M18 6l-6 6 6 6M7 6v12",
  skipOn: "M6 6l6 6-6 6M17 6v12",
  close: "M6 6l12 12M18 6L6 18",
  sound: "M4 10v4h4l5 4V6l-5 4zM16.5 9a4.5 4.5 0 0 1 0 6M19 6.5a8 8 0 0 1 0 11",
  muted: "M4 10v4h4l5 4V6l-5 4zM17 9.5l5 5M22 9.5l-5 5",
  user: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4.5 20a7.5 6 0 0 1 15 0",
  friends:
    "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM2.5 20a6.5 6 0 0 1 13 0M15.5 4.3a3.5 3.5 0 0 1 0 6.4M18 14.6c2 1 3.5 3 3.5 5.4",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  smile: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM8 14a4.6 4.6 0 0 0 8 0M9 9v1M15 9v1",
  send: "M4 12L3 4l18 8-18 8zM4 12h8",
  more: "M4 7h16M4 12h16M4 17h16",
  shield: "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6z",
  verified: "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6zM9 12l2 2 4-4",
  hint: "M9.5 20.5h5M9 17h6c0-3 3-4 3-8A6 6 0 0 0 6 9c0 4 3 5 3 8z",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  eye: "M2 12s3.5-7 10-7 10 7 10 7-3.5 7-10 7S2 12 2 12zM12 15a3 3 0 1 0 0-6 3 3 0 0 0 0 6z",
  trophy:
    "M7 3h10v6a5 5 0 0 1-10 0zM7 5H3.5c0 3.5 1.5 5.5 4 6M17 5h3.5c0 3.5-1.5 5.5-4 6M12 14v4M8 21l1-3h6l1 3z",
  leaderboard: "M3 20v-8h6v8M9 20V6h6v14M15 20v-5h6v5M2 20h20",
  hands: "M4 12a8 8 0 1 0 2.5-5.8M4 4v4h4M12 8v4l3 2",
  report: "M4 4v16h16M8 9l4 4 3-2 4 5",
  statement: "M6 3h12v18l-3-2-3 2-3-2-3 2zM9 8h6M9 12h6",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  limits: "M4 17a8.5 8.5 0 1 1 16 0M12 14l4-5",
};

export type IconName = keyof typeof PATHS;

export function isIcon(name: string): name is IconName {
  return Object.hasOwn(PATHS, name);
}

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden>
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton(
  props: { icon: IconName; label: string } & React.ComponentProps<"button">,
) {
  const { icon, label, className = "", children, ...rest } = props;
  return (
    <button
      type="button"
      className={`round ${className}`}
      aria-label={label}
      title={label}
      {...rest}
    >
      <Icon name={icon} />
      {children}
    </button>
  );
}
