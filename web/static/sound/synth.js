// The two voices that every sound is made of: a tone and a burst of noise.

/**
 * @typedef {object} Voice
 * @property {number} from the pitch at the start, in hertz
 * @property {number} [to] the pitch at the end
 * @property {number} seconds
 * @property {number} level from 0 to 1
 * @property {number} [delay] seconds before it starts
 * @property {number} [attack] seconds to reach its level
 * @property {OscillatorType} [wave]
 */

/** Leaves room for every cue to sound at once without clipping. */
const VOLUME = 0.4;

/** @type {WeakMap<BaseAudioContext, AudioBuffer>} */
const noises = new WeakMap();

export class Synth {
  #audio;

  /** @param {BaseAudioContext} audio */
  constructor(audio) {
    this.#audio = audio;
  }

  /** @param {Voice} voice */
  tone(voice) {
    const source = new OscillatorNode(this.#audio, { type: voice.wave ?? "sine" });
    this.#sound(source, source, source.frequency, voice);
  }

  /** @param {Voice} voice whose pitch is the middle of the band that is heard */
  noise(voice) {
    const audio = this.#audio;
    let buffer = noises.get(audio);
    if (!buffer) {
      buffer = audio.createBuffer(1, audio.sampleRate / 2, audio.sampleRate);
      const samples = buffer.getChannelData(0);
      for (let i = 0; i < samples.length; i++) samples[i] = 2 * Math.random() - 1;
      noises.set(audio, buffer);
    }
    const source = new AudioBufferSourceNode(audio, { buffer, loop: true });
    const band = new BiquadFilterNode(audio, { type: "bandpass", Q: 0.7 });
    source.connect(band);
    this.#sound(source, band, band.frequency, voice);
  }

  /** @type {(source: AudioScheduledSourceNode, output: AudioNode, pitch: AudioParam, voice: Voice) => void} */
  #sound(source, output, pitch, { from, to = from, seconds, level, delay = 0, attack = 0.005 }) {
    const audio = this.#audio;
    const start = audio.currentTime + delay;
    const end = start + seconds;
    pitch.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain
      .setValueAtTime(0, start)
      .linearRampToValueAtTime(level * VOLUME, start + attack)
      .exponentialRampToValueAtTime(0.001, end);
    output.connect(envelope).connect(audio.destination);
    source.start(start);
    source.stop(end);
  }
}
