import { serverInfo } from "../casino";
import { useStore } from "../hooks";
import { t } from "../text";
import { chooseLanguage, type Language, language, LANGUAGES } from "../text/language";

export function Footer() {
  const info = useStore(serverInfo);
  return (
    <footer>
      <span>
        {t.common.worthless}
        {info?.sandbox && <strong> {t.common.sandbox}</strong>}
      </span>
      <select
        aria-label={t.common.language}
        value={language}
        onChange={(event) => chooseLanguage(event.target.value as Language)}
      >
        {Object.entries(LANGUAGES).map(([code, name]) => (
          <option key={code} value={code} lang={code}>
            {name}
          </option>
        ))}
      </select>
    </footer>
  );
}
