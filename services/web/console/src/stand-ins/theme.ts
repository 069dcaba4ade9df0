// Takes the place of the client's theme.ts: the console looks the same in every casino.

export const theme = { name: "Croupier console", logo: "icon.svg" };
