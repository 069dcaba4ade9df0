import "./styles/base.css";
import "./styles/controls.css";
import "./styles/parts.css";
import "./styles/header.css";
import "./styles/pages.css";
import "./styles/menu.css";
import "./styles/results.css";
import "./styles/people.css";
import "./styles/lobby.css";
import "./styles/felt.css";
import "./styles/seat.css";
import "./styles/table.css";
import "./styles/tournaments.css";
import "./styles/advice.css";
import "./styles/chat.css";
import "./styles/house.css";
import "./styles/blackjack.css";
import "./styles/roulette.css";
import "./styles/roulette-layout.css";
import "./styles/roulette-wheel.css";
import "./styles/roulette-moves.css";
import "./styles/slots.css";
import "./styles/arcade.css";

import { StrictMode } from "react";
import { createRoot } from "react-dom/client";

import { App } from "./app";
import { keepFocus } from "./ui/focus";

keepFocus();

createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
