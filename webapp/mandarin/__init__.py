"""The language: pinyin, zhuyin, sandhi, the lexicon and the built-in drill sets."""
