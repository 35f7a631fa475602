/** Reports as JSON. */
@NullMarked
package dev.kpart.formats.internal.json;

import org.jspecify.annotations.NullMarked;
