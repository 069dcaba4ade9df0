import { hasReason } from "@croupier/sdk";

import { casino } from "../casino";
import { field } from "../format";
import { quitTo } from "../route";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Form } from "../ui/parts";
import { toast } from "../ui/toasts";
import { CurrentPassword, NewPassword, ResetCode } from "./credentials";

const words = t.account;

/** The usual words also blame the name, which these forms do not ask for. */
function blamePassword(error: unknown): never {
  throw hasReason(error, "CREDENTIALS_WRONG") ? new Error(words.notYourPassword) : error;
}

function changed(close: () => void): void {
  close();
  toast(words.passwordChanged);
}

export function ChangePassword({ onClose }: { onClose: () => void }) {
  const [busy, run] = useAction();
  const change = (form: FormData) =>
    casino.api.account
      .changePassword({
        currentPassword: field(form, "current"),
        newPassword: field(form, "password"),
      })
      .then(() => changed(onClose), blamePassword);
  return (
    <Dialog title={words.changePassword} onClose={onClose}>
      <Form onSubmit={(form) => run(() => change(form))}>
        <CurrentPassword label={words.currentPassword} required />
        <NewPassword label={words.newPassword} />
        <button className="primary" disabled={busy}>
          {words.save}
        </button>
      </Form>
    </Dialog>
  );
}

export function ResetPassword({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title={words.resetCode} onClose={onClose}>
      <ResetCode onReset={() => changed(onClose)} />
    </Dialog>
  );
}

export function DeleteAccount({ guest, onClose }: { guest: boolean; onClose: () => void }) {
  const [busy, run] = useAction();
  const erase = async (form: FormData) => {
    await casino.session.deleteAccount(field(form, "current")).catch(blamePassword);
    quitTo("");
    toast(words.deleted);
  };
  return (
    <Dialog title={words.askDelete} onClose={onClose}>
      <p>{words.aboutDelete}</p>
      <Form onSubmit={(form) => run(() => erase(form))}>
        {/* Not required: someone who came through an identity provider has no password. */}
        {!guest && <CurrentPassword label={words.password} />}
        <div className="row wrap choices">
          <Button type="button" onClick={onClose}>
            {t.common.cancel}
          </Button>
          <Button className="loss" disabled={busy}>
            {words.deleteForGood}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
