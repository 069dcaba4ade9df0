/** A list to choose from, for a form that is read when it is sent. */
export function Choice(props: {
  label: string;
  name: string;
  options: readonly (readonly [number, string])[];
  initial: number;
}) {
  return (
    <label className="field">
      {props.label}
      <select name={props.name} defaultValue={props.initial}>
        {props.options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
