/** The bundler makes this true in the recording script, and false in the player. */
declare const LIVE: boolean;
