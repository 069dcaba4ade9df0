// Every sound is synthesised from a few notes.

import { remembered } from "./stores";

/** Hertz, when it starts and how long it lasts, in seconds. */
type Note = [frequency: number, start: number, length: number];

const SOUNDS = {
  card: {
    wave: "triangle",
    volume: 0.08,
    notes: [
      [880, 0, 0.03],
      [520, 0.02, 0.04],
    ],
  },
  chips: {
    wave: "sine",
    volume: 0.06,
    notes: [
      [2600, 0, 0.04],
      [3100, 0.05, 0.04],
      [2300, 0.09, 0.05],
    ],
  },
  knock: {
    wave: "sine",
    volume: 0.3,
    notes: [
      [150, 0, 0.06],
      [130, 0.11, 0.06],
    ],
  },
  tick: { wave: "triangle", volume: 0.2, notes: [[220, 0, 0.07]] },
  turn: {
    wave: "sine",
    volume: 0.12,
    notes: [
      [660, 0, 0.15],
      [880, 0.11, 0.3],
    ],
  },
  win: {
    wave: "triangle",
    volume: 0.12,
    notes: [
      [523, 0, 0.2],
      [659, 0.1, 0.2],
      [784, 0.2, 0.2],
      [1047, 0.3, 0.5],
    ],
  },
} satisfies Record<string, { wave: OscillatorType; volume: number; notes: Note[] }>;

/** Empty unless the player has muted the page. */
export const muted = remembered("croupier.muted");

let audio: AudioContext | undefined;
// Browsers allow sound only once the player has touched the page.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => void (audio ??= new AudioContext()).resume(), { once: true });
}

export function play(name: keyof typeof SOUNDS): void {
  if (muted.get() || audio?.state !== "running") return;
  const { wave, volume, notes } = SOUNDS[name];
  for (const [frequency, start, length] of notes) {
    const at = audio.currentTime + start;
    const [tone, envelope] = [
      new OscillatorNode(audio, { type: wave, frequency }),
      new GainNode(audio),
    ];
    envelope.gain.setValueAtTime(volume, at).exponentialRampToValueAtTime(0.001, at + length);
    tone.connect(envelope).connect(audio.destination);
    tone.start(at);
    tone.stop(at + length);
  }
}
