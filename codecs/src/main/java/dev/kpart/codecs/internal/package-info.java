/** Key codecs that are passed in to core. */
@NullMarked
package dev.kpart.codecs.internal;

import org.jspecify.annotations.NullMarked;
