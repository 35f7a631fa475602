/** Reports as XML. */
@NullMarked
package dev.kpart.formats.internal.xml;

import org.jspecify.annotations.NullMarked;
