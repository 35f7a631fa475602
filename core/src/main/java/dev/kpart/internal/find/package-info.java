/** Where one key can be, which records are its own, and the report. Not API. */
@NullMarked
package dev.kpart.internal.find;

import org.jspecify.annotations.NullMarked;
