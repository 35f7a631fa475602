/** The handover protocol, which the producers' plug-in and kpart both speak. */
@NullMarked
package dev.kpart.internal.handover;

import org.jspecify.annotations.NullMarked;
