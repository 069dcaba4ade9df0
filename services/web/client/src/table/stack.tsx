const DENOMINATIONS = [
  [500, "#7d4fc4"],
  [100, "#23272e"],
  [25, "#1f9d5c"],
  [5, "#d1403a"],
  [1, "#4a86d8"],
] as const;
const TALLEST_STACK = 5;

/** The colour of the largest chip that fits in `amount`. */
export function chipColor(amount: number): string | undefined {
  return DENOMINATIONS.find(([value]) => value <= amount)?.[1];
}

export function Stack({ amount }: { amount: bigint }) {
  let rest = Number(amount);
  const colors = DENOMINATIONS.flatMap(([value, color]) => {
    const count = Math.min(Math.floor(rest / value), TALLEST_STACK);
    rest %= value;
    return Array<string>(count).fill(color);
  });
  return (
    <span className="stack-of-chips">
      {colors.slice(0, TALLEST_STACK).map((color, index) => (
        <span key={index} className="chip" style={{ color, bottom: `${index * 0.16}em` }} />
      ))}
    </span>
  );
}
