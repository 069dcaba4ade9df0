import "@client/styles/base.css";
import "@client/styles/controls.css";
import "@client/styles/parts.css";
import "@client/styles/header.css";
import "@client/styles/pages.css";
import "@client/styles/lobby.css";
import "@client/styles/felt.css";
import "@client/styles/seat.css";
import "@client/styles/table.css";
import "@client/styles/chat.css";
import "@client/styles/house.css";
import "@client/styles/blackjack.css";
import "./styles/frame.css";
import "./styles/parts.css";
import "./styles/screens.css";

import { t } from "@client/text";
import { keepFocus } from "@client/ui/focus";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";

import { App } from "./app";

// The client's parts speak to a player.
t.play.youHold = (cards) => `The player holds ${cards}`;
t.play.yourSeat = "The player’s seat";

keepFocus();

createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
