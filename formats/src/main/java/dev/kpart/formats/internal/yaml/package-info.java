/** Reads a policy. */
@NullMarked
package dev.kpart.formats.internal.yaml;

import org.jspecify.annotations.NullMarked;
