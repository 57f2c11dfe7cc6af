"""Weak references to garbage are cleared, even if its finalizer closes it and brings it back."""
import gc
import weakref


class Resource:
    def close(self):
        revived.append(self)

    def __del__(self):
        self.close()


revived = []
resource = Resource()
resource.itself = resource
reference = weakref.ref(resource)
del resource
gc.collect()
print(reference(), len(revived))
