/** What a key's bytes look like, and which different bytes spell the same key. */
@NullMarked
package dev.kpart.internal.keys;

import org.jspecify.annotations.NullMarked;
