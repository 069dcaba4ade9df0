const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const fine = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const dateTime = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export function chips(amount: bigint | number): string {
  return (Math.abs(Number(amount)) < 1000 ? fine : whole).format(amount).replace("-", "−");
}

export function signed(amount: bigint | number): string {
  return (amount > 0 ? "+" : "") + chips(amount);
}

/** The class that colours a gain or a loss. */
export function tone(amount: bigint | number): string {
  return amount > 0 ? "gain" : amount < 0 ? "loss" : "";
}

export function percent(share: number): string {
  return `${chips(Math.round(share * 1000) / 10)}%`;
}

export function when(date: Date): string {
  return dateTime.format(date);
}

export function span(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return `${Math.round(ms / 1000)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function gameName(game: string): string {
  return game === "holdem" ? "Hold’em" : sentence(game);
}

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}

/** A text field of a form. */
export function field(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value : "";
}
