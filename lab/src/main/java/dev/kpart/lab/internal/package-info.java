/** The lab's server. */
@NullMarked
package dev.kpart.lab.internal;

import org.jspecify.annotations.NullMarked;
