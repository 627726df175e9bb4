/**
 * Lets the state guard remove what `Object.defineProperty(window, "matchMedia", { value })` adds, which many setup files
 * do and which would otherwise cost a new worker for each file. A property that is defined a second time becomes as
 * fixed as its author made it, so that the attempt fails as it should. Gives the function to call after each restore.
 */
export function keepPropertiesRemovable(objects: object[]): () => void {
  const { defineProperty: define, hasOwn } = Object;
  const loosened = new Map<unknown, Set<PropertyKey>>(objects.map((object) => [object, new Set()]));
  const keysOf = loosened.get.bind(loosened);
  Object.assign(Object, {
    defineProperty(object: object, key: PropertyKey, descriptor: PropertyDescriptor) {
      const keys = keysOf(object);
      if (keys?.delete(key) && hasOwn(object, key)) define(object, key, { configurable: false });
      if (!keys || descriptor?.configurable || hasOwn(object, key)) return define(object, key, descriptor);
      keys.add(key);
      return define(object, key, Object.create(descriptor, { configurable: { value: true } }));
    },
  });
  return () => loosened.forEach((keys) => keys.clear());
}
