// For japicmp. Every public record is a result, which programs read and never construct,
// so it may gain components, and thereby lose a constructor.
jApiClasses
    .findAll { it.superclass.oldSuperclassName.orElse('') == 'java.lang.Record' }
    .each { it.constructors.clear() }
return jApiClasses
