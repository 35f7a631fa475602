/** What the readers of all kinds of file share: blocks of bytes in, records and notes out. */
@NullMarked
package dev.kpart.formats.internal.input.read;

import org.jspecify.annotations.NullMarked;
