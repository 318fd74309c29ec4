// Types for the optional calls of a page game. docs/page-games.md is their manual.

export interface Turn {
  /** The running total. It stays as it was if this is left out. */
  score?: number;
  /** What the charts can split turns by. Numbers are rounded, and all else becomes text. */
  facts?: Record<string, string | number | boolean>;
}

export interface PublishedLevel {
  name: string;
  revision: string;
  /** Whether it is a trial's new revision. */
  trial: boolean;
  /** The file that was published. */
  level: Record<string, unknown>;
}

export interface Tidemark {
  /** Gives the state that a rerun is checked against. Only its hashes are recorded. */
  state(read: () => unknown): void;
  /** Adds an invariant. It fails by returning false or a message, or by throwing. */
  check(invariant: () => unknown): void;
  /** Names the level. After an end or a turn, it begins another game. */
  level(name: string): void;
  /**
   * Gives the levels that are published for this player, or the last copy if the server is out of reach. They are
   * recorded, so a rerun gets the same. In a page that is not being recorded it gives undefined.
   */
  levels(): Promise<PublishedLevel[]> | undefined;
  /** Counts a turn. After an end, it begins another game. */
  turn(turn?: Turn): void;
  end(outcome: "won" | "lost" | "quit"): void;
  event(name: string, properties?: object): void;
  /** Gives the studio's own id for the player. */
  identify(user: string): void;
  /** Sends a player's report, and gives the reference that finds it in the dashboard. */
  report(text: string): string | undefined;
  /** Sets or gives the player's choice, which is remembered on the device. */
  uploads(on?: boolean): boolean | undefined;
}

/** Calls window.tidemark, and does nothing in a page that has not been instrumented. */
export const tidemark: Tidemark;

declare global {
  interface Window {
    tidemark?: Tidemark;
  }
}
