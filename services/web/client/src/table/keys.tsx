/** Lists the shortcuts, where there is a keyboard. */
export function Keys({ keys }: { keys: Record<string, string> }) {
  return (
    <p className="muted small keys">
      {Object.entries(keys).map(([key, text]) => (
        <span key={key}>
          <kbd>{key}</kbd> {text}{" "}
        </span>
      ))}
    </p>
  );
}
