/**
 * Puts facts into words: sentences, fixes and reports. It holds no threshold and reads no table.
 */
@NullMarked
package dev.kpart.internal.findings;

import org.jspecify.annotations.NullMarked;
