/** A record as a reader sees it, with its headers and what is known of its producer. */
@NullMarked
package dev.kpart.internal.records;

import org.jspecify.annotations.NullMarked;
