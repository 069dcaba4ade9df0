import type { ReactNode } from "react";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** Numbers line up on the right. A column of buttons has its title only for screen readers. */
  kind?: "number" | "buttons";
}

/** Rows under headings. On a narrow screen each row becomes a card. */
export function DataTable<Row>(props: {
  label: string;
  rows: Row[];
  /** Tells rows apart in a list that changes, so that the focus stays with its row. */
  keyOf?: (row: Row) => string;
  columns: Column<Row>[];
  empty?: string;
}) {
  const { rows, columns } = props;
  if (rows.length === 0) return props.empty && <p className="nothing">{props.empty}</p>;
  return (
    <div className="sheet">
      <table aria-label={props.label}>
        <thead>
          <tr>
            {columns.map(({ title, kind }) => (
              <th key={title} scope="col" className={kind}>
                {kind === "buttons" ? <span className="unseen">{title}</span> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={props.keyOf?.(row) ?? index}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} className={kind} data-title={title}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
