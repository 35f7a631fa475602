/** The audit: who wrote a topic, what that broke, and how to put it right. */
@NullMarked
package dev.kpart.internal.audit;

import org.jspecify.annotations.NullMarked;
