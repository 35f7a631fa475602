/** Where a key lands under one or more schemes. */
@NullMarked
package dev.kpart.internal.locate;

import org.jspecify.annotations.NullMarked;
