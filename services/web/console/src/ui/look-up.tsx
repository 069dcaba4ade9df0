import { field } from "@client/format";
import { Field, Form } from "@client/ui/parts";

/** One box and its button. `onSubmit` gets the text without the spaces around it. */
export function LookUp(props: {
  label: string;
  action: string;
  initial?: string;
  onSubmit: (text: string) => void;
}) {
  return (
    <Form
      className="row end look-up"
      onSubmit={(form) => props.onSubmit(field(form, "text").trim())}
    >
      <Field
        label={props.label}
        name="text"
        type="search"
        defaultValue={props.initial}
        maxLength={255}
        autoComplete="off"
      />
      <button>{props.action}</button>
    </Form>
  );
}
