/**
 * What the server sends; docs/server.md describes each field.
 *
 * @typedef {{start_s: number, end_s: number, levels: (number|null)[]}} Contour
 * @typedef {{centre_st: number, span_st: number, syllables: number}} VoiceProfile
 * @typedef {"correct"|"unsure"|"faulty"|"wrong"} Verdict
 *
 * @typedef {object} Syllable
 * @property {string} characters
 * @property {number|null} place Where those start in the target's, in code points.
 * @property {string} phonetic
 * @property {boolean} pause Punctuation follows.
 * @property {boolean} foreign It is part of a Latin name, and any tone passes.
 * @property {number} tone
 * @property {number} expected
 * @property {number[]} accepted
 *
 * @typedef {object} Prompt
 * @property {Record<string, string|number>} ref
 * @property {Word & {syllables: Syllable[], words: WordSpan[]}} target
 * @property {string} meaning
 * @property {string|null} picture Its address.
 * @property {Contour[]} melody
 *
 * @typedef {object} ModelRecording
 * @property {"teacher"|"own"|"native"|"built-in"} kind
 * @property {string} credit
 * @property {string} pcm In base64.
 * @property {[number, number][]|null} times_s Each syllable's start and end.
 *
 * @typedef {{characters: string, phonetic: string}} Word
 * @typedef {Word & {start: number, end: number}} WordSpan A word, and which syllables are its own.
 *
 * @typedef {object} SetPage
 * @property {string} id
 * @property {string} title
 * @property {boolean} is_dialogue
 * @property {number} size
 * @property {number} first
 * @property {Word[]} items
 * @property {{ticks: Record<number, Verdict>, place: number}} progress
 *
 * @typedef {{id: string, prompt: Prompt["ref"], pinyin: string, utc_offset_min: number}} Attempt
 * @typedef {{f0_hz: (number|null)[], speech_start_s: number|null, finished: boolean}} Progress
 *
 * @typedef {object} SyllableResult
 * @property {number} expected
 * @property {number} heard
 * @property {Verdict} verdict
 * @property {string|null} advice
 * @property {number} start
 * @property {number} end
 * @property {Contour} contour
 * @property {Contour} target
 *
 * @typedef {object} Outcome
 * @property {string} id
 * @property {number} offset_s Where in the recording its times count from.
 * @property {"scored"|"unscorable"|"withheld"} status A withheld one has no verdict yet.
 * @property {string|null} reason
 * @property {string|null} advice
 * @property {string|null} [hint] On a consonant or a vowel.
 * @property {boolean} [once_more] It is withheld, but has cost no try.
 * @property {SyllableResult[]} syllables
 * @property {VoiceProfile|null} profile
 * @property {string} [pcm] For a file: the samples that were judged, in base64.
 */

export {};
