package dev.kpart.cluster.internal.migrate.state;

import dev.kpart.Scheme;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyLayout;
import org.jspecify.annotations.Nullable;

/**
 * Which bytes of a key choose its partition.
 *
 * @param windowSuffix so many bytes at the end are left out
 * @param layout if the part is not simply the key's beginning, what finds it
 */
public record HashedPart(int windowSuffix, @Nullable KeyLayout layout) {
  public static final HashedPart WHOLE_KEY = new HashedPart(0, null);

  public HashedPart {
    if (windowSuffix < 0) {
      throw new BadInputException(
          Prose.of("%s must be 0 or more, not %s.", Flag.WINDOW_SUFFIX, windowSuffix));
    }
  }

  /** Returns the part that a layout's id stands for, or the whole key for null. */
  public static HashedPart ofLayout(@Nullable String id) {
    KeyLayout layout = id == null ? null : KeyCodecs.layout(id);
    int window = layout == null ? 0 : layout.windowBytes();
    return new HashedPart(window, window > 0 ? null : layout);
  }

  /** Returns the flag that asks for this part. */
  public NextStep.SetFlag flag() {
    return layout == null ? Flag.WINDOW_SUFFIX.to(windowSuffix) : Flag.KEY_LAYOUT.to(layout.id());
  }

  /** A key that has no such part is hashed whole. */
  int partition(Scheme scheme, byte[] array, int offset, int length, int partitions) {
    byte[] part = layout == null ? null : layout.hashedPart(array, offset, length);
    return part != null
        ? scheme.partition(part, partitions)
        : scheme.partition(
            array, offset, length >= windowSuffix ? length - windowSuffix : length, partitions);
  }
}
