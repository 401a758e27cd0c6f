/**
 * What the server sends; docs/server.md describes each field.
 *
 * @typedef {{start_s: number, end_s: number, levels: (number|null)[]}} Contour
 * @typedef {{centre_st: number, span_st: number, syllables: number}} VoiceProfile
 * @typedef {"correct"|"faulty"|"wrong"} Verdict
 *
 * @typedef {object} Syllable
 * @property {string} marked
 * @property {string} hanzi
 * @property {number} tone
 * @property {number} expected
 *
 * @typedef {object} Prompt
 * @property {Record<string, string|number>} ref
 * @property {{hanzi: string, marked: string, syllables: Syllable[]}} target
 * @property {string} meaning
 * @property {Contour[]} melody
 *
 * @typedef {{hanzi: string, marked: string}} Word
 * @typedef {{id: string, size: number, first: number, items: Word[]}} SetPage
 *
 * @typedef {{id: string, prompt: Prompt["ref"], pinyin: string, utc_offset_min: number}} Attempt
 * @typedef {{f0_hz: (number|null)[], speech_start_s: number|null, finished: boolean}} Progress
 *
 * @typedef {object} SyllableResult
 * @property {number} expected
 * @property {number} heard
 * @property {Verdict} verdict
 * @property {number} start
 * @property {number} end
 * @property {Contour} contour
 * @property {Contour} target
 *
 * @typedef {object} Outcome
 * @property {string} id
 * @property {number} offset_s Where in the recording its times count from.
 * @property {"scored"|"unscorable"} status
 * @property {string|null} reason
 * @property {string|null} advice
 * @property {SyllableResult[]} syllables
 * @property {VoiceProfile|null} profile
 * @property {string} [pcm] For a file: the samples that were judged, in base64.
 */

export {};
