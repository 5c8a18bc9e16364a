package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// traitSeparator comes before what a name can gain but not lose.
const traitSeparator = " // "

// A describer puts into each name's line all that a program can depend on, and
// nothing else, so that a line changes only if some program would break.
type describer struct {
	module string
	pkg    *types.Package
}

func (d describer) describe() (lines []string) {
	for _, name := range d.pkg.Scope().Names() {
		if obj := d.pkg.Scope().Lookup(name); obj.Exported() {
			for _, line := range d.object(obj) {
				lines = append(lines, d.shortPath(d.pkg)+": "+line)
			}
		}
	}
	return lines
}

func (d describer) object(obj types.Object) []string {
	switch obj := obj.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", obj.Name(), d.typeName(obj.Type()), obj.Val().ExactString())}
	case *types.Func:
		return []string{"func " + obj.Name() + d.signature(obj.Signature())}
	case *types.TypeName:
		return d.declaredType(obj)
	default:
		return []string{"var " + obj.Name() + " " + d.typeName(obj.Type())}
	}
}

func (d describer) declaredType(obj *types.TypeName) []string {
	name, t := obj.Name(), types.Unalias(obj.Type())
	named, isNamed := t.(*types.Named)
	// An alias is the only name that users have for a type of an internal package.
	if obj.IsAlias() && (!isNamed || !d.isInternal(named.Obj().Pkg())) {
		return []string{"type " + name + " = " + d.typeName(t)}
	}
	head := "type " + name + d.typeParameters(named.TypeParams()) + " "
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		return slices.Concat([]string{head + "struct" + structTraits(underlying)}, d.fields(name, underlying), d.methods(name, t))
	case *types.Interface:
		if slices.ContainsFunc(slices.Collect(underlying.Methods()), func(m *types.Func) bool { return !m.Exported() }) {
			return append([]string{head + "sealed interface"}, d.methods(name, t)...)
		}
		return append([]string{head + d.openInterface(underlying)}, d.methods(name, t)...)
	default:
		return append([]string{head + d.typeName(underlying)}, d.methods(name, t)...)
	}
}

// openInterface names every method, since one more breaks those who implement it.
func (d describer) openInterface(t *types.Interface) string {
	if !t.IsMethodSet() {
		return d.typeName(t)
	}
	var names []string
	for method := range t.Methods() {
		names = append(names, method.Name())
	}
	return "interface{" + strings.Join(names, ", ") + "}"
}

func structTraits(t *types.Struct) string {
	var traits []string
	if types.Comparable(t) {
		traits = append(traits, "comparable")
	}
	// go-cmp panics on an unexported field.
	if !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !f.Exported() }) {
		traits = append(traits, "all exported")
	}
	if len(traits) == 0 {
		return ""
	}
	return traitSeparator + strings.Join(traits, ", ")
}

func (d describer) fields(owner string, t *types.Struct) (lines []string) {
	for field := range t.Fields() {
		line := fmt.Sprintf("field %s.%s %s", owner, field.Name(), d.typeName(field.Type()))
		switch inner, isStruct := field.Type().Underlying().(*types.Struct); {
		case field.Exported() && field.Embedded():
			lines = append(lines, line+traitSeparator+"embedded")
		case field.Exported():
			lines = append(lines, line)
		case field.Embedded() && isStruct:
			lines = append(lines, d.fields(owner, inner)...)
		}
	}
	slices.Sort(lines)
	return lines
}

func (d describer) methods(owner string, t types.Type) (lines []string) {
	onValue, all := types.NewMethodSet(t), types.NewMethodSet(types.NewPointer(t))
	if types.IsInterface(t) {
		all = onValue
	}
	for selection := range all.Methods() {
		method, receiver := selection.Obj().(*types.Func), owner
		// Another module's methods follow its own rules. The embedded field's line holds them.
		if !method.Exported() || len(selection.Index()) > 1 && !d.isOurs(method.Pkg()) {
			continue
		}
		if onValue.Lookup(method.Pkg(), method.Name()) == nil {
			receiver = "*" + owner
		}
		lines = append(lines, fmt.Sprintf("method (%s) %s%s", receiver, method.Name(), d.signature(method.Signature())))
	}
	return lines
}

func (d describer) signature(s *types.Signature) string {
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for v := range tuple.Variables() {
			variables = append(variables, types.NewParam(v.Pos(), v.Pkg(), "", v.Type()))
		}
		return types.NewTuple(variables...)
	}
	bare := types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
	return d.typeParameters(s.TypeParams()) + strings.TrimPrefix(types.TypeString(bare, d.qualifier), "func")
}

func (d describer) typeParameters(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var parameters []string
	for parameter := range list.TypeParams() {
		parameters = append(parameters, parameter.Obj().Name()+" "+d.typeName(parameter.Constraint()))
	}
	return "[" + strings.Join(parameters, ", ") + "]"
}

func (d describer) typeName(t types.Type) string {
	if s, ok := t.(*types.Signature); ok {
		return "func" + d.signature(s)
	}
	return types.TypeString(t, d.qualifier)
}

func (d describer) qualifier(pkg *types.Package) string {
	if pkg.Path() == d.pkg.Path() {
		return ""
	}
	return d.shortPath(pkg)
}

func (d describer) shortPath(pkg *types.Package) string {
	return strings.TrimPrefix(pkg.Path(), d.module+"/")
}

func (d describer) isOurs(pkg *types.Package) bool {
	return pkg != nil && strings.HasPrefix(pkg.Path()+"/", d.module+"/")
}

func (d describer) isInternal(pkg *types.Package) bool {
	return d.isOurs(pkg) && notPublic.MatchString(pkg.Path())
}
