package dev.kpart.internal.hash;

/** {@code String.hashCode} of UTF-8 bytes, without making the string. */
final class StringHashCode {
  private static final int REPLACEMENT = 0xfffd;

  private StringHashCode() {}

  /** Each longest valid start of a broken sequence counts as one U+FFFD, as in Node. */
  static int of(byte[] array, int offset, int length) {
    int end = offset + length;
    int h = 0;
    for (int i = offset; i < end; ) {
      int lead = array[i++] & 0xff;
      int c = lead;
      if (lead >= 0x80) {
        int missing = lead < 0xc2 || lead > 0xf4 ? -1 : lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
        // The second byte's range rules out overlong forms, surrogates and too-high values.
        int low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
        int high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
        c = lead & (0x3f >> missing);
        while (missing > 0 && i < end && (array[i] & 0xff) >= low && (array[i] & 0xff) <= high) {
          c = c << 6 | (array[i++] & 0x3f);
          missing--;
          low = 0x80;
          high = 0xbf;
        }
        if (missing != 0) {
          c = REPLACEMENT;
        }
      }
      h =
          Character.isBmpCodePoint(c)
              ? 31 * h + c
              : 31 * (31 * h + Character.highSurrogate(c)) + Character.lowSurrogate(c);
    }
    return h;
  }
}
