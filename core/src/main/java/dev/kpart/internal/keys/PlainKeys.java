package dev.kpart.internal.keys;

/** Text, or bytes with no known structure, hashed as they are. Every key has at least this form. */
public enum PlainKeys implements KeyCodec {
  CODEC;

  /** Only Base64's characters, and either padded or with capitals where no word has them. */
  public static boolean looksLikeBase64(byte[] array, int offset, int length) {
    int oddities = 0;
    int capitals = 0;
    boolean afterSmall = false;
    for (int i = offset; i < offset + length; i++) {
      int c = array[i];
      boolean small = c >= 'a' && c <= 'z';
      boolean capital = c >= 'A' && c <= 'Z';
      boolean digit = c >= '0' && c <= '9';
      if (!small && !capital && !digit && "+/=-_".indexOf(c) < 0) {
        return false;
      }
      oddities +=
          (small && capitals >= 2) || (c == '=' && i == offset + length - 1)
              ? 2
              : capital && afterSmall ? 1 : 0;
      capitals = capital ? capitals + 1 : digit ? capitals : 0;
      afterSmall = small || (digit && afterSmall);
    }
    return oddities >= 2;
  }
}
