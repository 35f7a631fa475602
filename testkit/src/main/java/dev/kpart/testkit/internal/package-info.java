/** What the tests of several modules share. Not API. */
@NullMarked
package dev.kpart.testkit.internal;

import org.jspecify.annotations.NullMarked;
