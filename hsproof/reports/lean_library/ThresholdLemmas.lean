/-! ### The two bounds on threshold degree -/

def hasSign (t : Tree) (b : Bool) : Bool :=
  b.rec (Nat.blt t.plus t.minus) (Nat.blt t.minus t.plus)

theorem hasSign_sound {t : Tree} {b : Bool} (h : hasSign t b = true) : 0 < sign b * t.number := by
  cases b <;> have := Rat.natCast_lt_natCast.mpr (Nat.blt_eq.mp h) <;>
    simp only [Tree.number, sign_true, sign_false] <;> grind

def represents (f : Point → Option Bool) (x : Point) (value : Tree) : Bool :=
  (f x).rec true (hasSign value)

def agrees (f : Point → Option Bool) (x : Point) (weight : Tree) : Bool :=
  weight.isZero || (f x).rec false (hasSign weight)

theorem upper_bound {n d : Nat} {f} (t : Tree) (degree : degreeBelow n (d + 1) t = true)
    (signs : allValues n t (represents f) = true) : ThresholdDegreeAtMost n f d := by
  have ⟨p, small, values⟩ := degreeBelow_sound 1 n _ t degree
  refine ⟨p, fun u hu => Nat.le_of_lt_succ (small u hu), ?_⟩
  rintro x rfl b hb
  have ⟨v, test, same⟩ := allValues_sound x t _ signs
  rw [represents, hb] at test
  rw [values x rfl, Rat.one_mul, ← same]
  exact hasSign_sound test

/-- Duality: the weighted sum of a sign-representing polynomial would be both positive and 0. -/
theorem lower_bound {n d : Nat} {f} (t : Tree) (y : Point)
    (nonzero : y.length = n ∧ (t.entry y).isZero = false)
    (signs : allEntries n t (agrees f) = true) (vanishes : orthogonal n d t = true) :
    ThresholdDegreeAtLeast n f d := by
  rintro e small ⟨p, degree, represents⟩
  have positive x (hx : x.length = n) (h : (t.entry x).isZero = false) :
      0 < (t.entry x).number * p.eval x := by
    have test := allEntries_sound x t _ (hx ▸ signs)
    rw [agrees, h] at test
    cases hb : f x with
    | none => rw [hb] at test; contradiction
    | some b =>
      rw [hb] at test
      have := Rat.mul_pos (hasSign_sound (b := b) test) (represents x hx b hb)
      cases b <;> simp only [sign_true, sign_false] at this <;> grind
  have := (total_mono n (fun _ => 0) (fun x => (t.entry x).number * p.eval x) fun x hx => by
    cases h : (t.entry x).isZero
    · exact Rat.le_of_lt (positive x hx h)
    · simp [(Tree.isZero_iff _).mp h]).2 y nonzero.1 (positive y nonzero.1 nonzero.2)
  rw [total_zero, orthogonal_sound vanishes small p degree] at this
  exact Rat.lt_irrefl this
