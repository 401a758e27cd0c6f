/**
 * What the server sends.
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
 * @property {boolean} [mid_range] A sound that is right at any height.
 * @property {import("../types.js").Prompt["target"]} [target]
 * @property {string} [meaning]
 *
 * @typedef {{ref: object, name: string, cards: Card[]}} Step
 * @typedef {{level: string, task: string|null, voice: VoiceProfile|null, steps: Step[]}} Deal
 *
 * @typedef {object} Reward
 * @property {0|1|2|3} stars
 * @property {boolean} settled Whether it was plainly a pass or a miss.
 * @property {Contour[]} trail
 * @property {number[]} heard
 * @property {string|null} note
 * @property {VoiceProfile|null} voice
 * @property {string|false} sticker
 */

export {};
