import "./styles/base.css";
import "./styles/pages.css";
import "./styles/felt.css";
import "./styles/table.css";
import "./styles/slots.css";
import "./styles/arcade.css";

import { StrictMode } from "react";
import { createRoot } from "react-dom/client";

import { App } from "./app";

createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
