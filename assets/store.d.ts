import type { Config, Message, Update } from "./messages.js";

type State = Config & Update & { busy: boolean; live: boolean };

export class Store {
  constructor(send: (message: Message) => void);
  state: State;
  send(message: Message): void;
  watch(names: (keyof State)[], draw: (state: State) => void): void;
  update(values: Partial<State>): void;
  ask(values: Record<string, string>): void;
  receive(message: Partial<Update>): void;
}
