// Reads invite codes as the server does, so that a room keeps and shows the plain form.

const CODE = /^[0-9A-TV-Z]{10}$/;
const IN_LINK =
  /[/?&#](?:(?:table|match|tournament)\/[^/?&=#]*\/|(?:invite|invite_?code|code|join)[/=])((?:-*[0-9a-z]){10})(?![0-9a-z])/i;

/** The invite code in what someone typed or pasted, which may be a link. Empty if there is none. */
export function plainInviteCode(text: string): string {
  const given = text.includes("/") ? (IN_LINK.exec(text)?.[1] ?? "") : text;
  const code = given.replace(/[\s\p{Pd}\p{Cf}−]/gu, "").toUpperCase();
  return CODE.test(code) ? code.replaceAll("O", "0").replace(/[IL]/g, "1") : "";
}
