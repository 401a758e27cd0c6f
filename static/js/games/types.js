/**
 * What the server sends; docs/games.md describes each field.
 *
 * @typedef {import("../types.js").Contour} Contour
 * @typedef {import("../types.js").VoiceProfile} VoiceProfile
 *
 * @typedef {object} Card A word, which is also a prompt, or a pitch-play sound, with a caption.
 * @property {string} name
 * @property {string} picture
 * @property {Contour[]} melody
 * @property {number[]} tones One for each contour.
 * @property {string} [caption]
 * @property {import("../types.js").Prompt["target"]} [target]
 * @property {string} [meaning]
 *
 * @typedef {{ref: object, name: string, cards: Card[]}} Step
 * @typedef {{level: string, voice: VoiceProfile|null, steps: Step[]}} Deal
 *
 * @typedef {object} Reward
 * @property {0|1|2|3} stars
 * @property {Contour[]} trail
 * @property {number[]} heard
 * @property {string|null} note
 * @property {VoiceProfile|null} voice
 * @property {string|false} sticker
 */

export {};
