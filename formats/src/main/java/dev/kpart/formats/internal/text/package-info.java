/** Reports as text for a terminal. */
@NullMarked
package dev.kpart.formats.internal.text;

import org.jspecify.annotations.NullMarked;
